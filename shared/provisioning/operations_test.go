package provisioning

import (
	"strings"
	"testing"
)

// refuses checks that err holds want, or that there is no error if want is empty.
func refuses(t *testing.T, what string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%s: the error is %v, want %q", what, err, want)
	}
}

func TestWhichServicesARotationMayName(t *testing.T) {
	const rke2, k3s = "v1.34.1+rke2r1", "v1.34.1+k3s1"
	for _, c := range []struct{ version, services, want string }{
		{rke2, "", ""},
		{rke2, "etcd rke2-server", ""},
		{rke2, "k3s-server", "does not have"},
		{k3s, "rke2-controller", "does not have"},
		{k3s, "apiserver", "does not have"},
		{k3s, "supervisor etcd", `Add "k3s-server"`},
		{k3s, "supervisor k3s-server", ""},
	} {
		refuses(t, c.version+" "+c.services, CheckCertificateServices(c.version, strings.Fields(c.services)), c.want)
	}
}

func TestAKeyRotationOfK3sNeedsEncryptedSecrets(t *testing.T) {
	for config, want := range map[string]string{
		`"machineGlobalConfig": {}`:                                           "no key to rotate",
		`"machineGlobalConfig": {"secrets-encryption": true}`:                 "",
		`"machineSelectorConfig": [{"config": {"secrets-encryption": true}}]`: "",
	} {
		wanted := object(t, `{"spec": {"kubernetesVersion": "v1.34.1+k3s1",
			"rkeConfig": {"rotateEncryptionKeys": {"generation": 1}, `+config+`}}}`)
		refuses(t, config, checkRotations(nil, wanted), want)
		refuses(t, "an earlier rotation with "+config, checkRotations(wanted, wanted), "")
	}
}

func TestWhenAnOperationIsUnfinished(t *testing.T) {
	const snapshot, certificates = `{"etcdSnapshotCreate": {"generation": 2}}`, `{"rotateCertificates": {"generation": 2}}`
	for _, c := range []struct{ spec, status, want string }{
		{`{}`, `{}`, ""},
		{`{"etcdSnapshotRestore": {"generation": 1}}`, `{}`, ""},
		{snapshot, `{"etcdSnapshotCreate": {"generation": 1}, "etcdSnapshotCreatePhase": "Finished"}`, "etcd snapshot"},
		{snapshot, `{"etcdSnapshotCreate": {"generation": 2}, "etcdSnapshotCreatePhase": "Started"}`, "etcd snapshot"},
		{snapshot, `{"etcdSnapshotCreate": {"generation": 2}, "etcdSnapshotCreatePhase": "Finished"}`, ""},
		{snapshot, `{"etcdSnapshotCreate": {"generation": 2}, "etcdSnapshotCreatePhase": "Failed"}`, ""},
		{certificates, `{"certificateRotationGeneration": 1}`, "certificate rotation"},
		{certificates, `{"certificateRotationGeneration": 2}`, ""},
	} {
		op, _ := unfinishedOperation(object(t, c.spec), object(t, `{"status": `+c.status+`}`))
		equal(t, "the operation of "+c.spec+" at "+c.status, op.name, c.want)
	}
}
