//go:build unix

package faults_test

import (
	"bytes"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"terraform-provider-rancher2/test/kit/acctest"
	"terraform-provider-rancher2/test/kit/standin"
)

// A terminal sends Ctrl-C to the whole process group, and a cancelled CI job sends it SIGTERM.
// The answer to a create is held until the CLI has returned, so only the signal can have ended the wait.
func TestASignalInTheCLIKeepsWhatWasCreated(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			r := acctest.StandIn(t)
			before, w := counts(r), r.Workspace().Config(teams(1, "one"))
			arrived := make(chan struct{})
			lift := r.Inject(standin.Fault{Hang: true, After: true, Times: 1, Match: func(request acctest.Request) bool {
				if request.Method != "POST" || !strings.HasSuffix(request.Path, "/secrets") {
					return false
				}
				close(arrived)
				return true
			}})
			var output bytes.Buffer
			apply := w.Command("apply", "-auto-approve")
			apply.Stdout, apply.Stderr, apply.SysProcAttr = &output, &output, &syscall.SysProcAttr{Setpgid: true}
			acctest.Must(t, apply.Start())
			ended := make(chan error, 1)
			go func() { ended <- apply.Wait() }()
			select {
			case <-arrived:
				acctest.Must(t, syscall.Kill(-apply.Process.Pid, signal))
				<-ended
			case err := <-ended:
				t.Fatalf("the apply ended by itself, with %v:\n%s", err, &output)
			}
			lift()
			acctest.Contains(t, output.String(), "Interrupt received")
			acctest.Equal(t, "the secret in the state", w.State()["rancher2_secret_v2.team[0]"]["id"], "local.team-0/db")
			w.Apply()
			acctest.Equal(t, "what both applies made", minus(counts(r), before), eachOf(1))
		})
	}
}

// A shell stands for a Terraform that is killed. The provider holds the pipe open for as long as it lives.
func TestTheProviderEndsWhenTerraformIsGone(t *testing.T) {
	t.Parallel()
	terraform := exec.CommandContext(t.Context(), "sh", "-c", `"$0" & wait`, acctest.Binary(t))
	terraform.Env = []string{
		"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2", "PLUGIN_PROTOCOL_VERSIONS=6",
	}
	pipe, err := terraform.StdoutPipe()
	acctest.Must(t, err)
	acctest.Must(t, terraform.Start())
	handshake := make([]byte, len("1|6|"))
	_, err = io.ReadFull(pipe, handshake)
	acctest.Must(t, err)
	acctest.Equal(t, "the handshake", string(handshake), "1|6|")
	acctest.Must(t, terraform.Process.Kill())
	_, err = io.Copy(io.Discard, pipe)
	acctest.Must(t, err)
	acctest.Equal(t, "whether the shell was killed", terraform.Wait() != nil, true)
}
