- types: project
  what: A quota or container limit that was removed in Rancher shows in the plan. Extended quotas that the configuration never set are kept.
  why: The incumbent misses the first, and wipes the second on any update.
- types: project
  what: Creating a project whose name is taken earns a warning. So does destroying one that has namespaces, which the warning names.
  why: Rancher allows the first, and deletes those namespaces whether or not Terraform manages them.
- types: project, namespace
  what: With `wait_for_cluster = false`, the object is created although the cluster is not yet active. A namespace waits until the cluster can be reached.
  why: The incumbent fails at once, so a new cluster needs a second apply.
- types: namespace
  what: The label `kubernetes.io/metadata.name` and a container limit inherited from the project are no change.
  why: The server puts both back, so the incumbent shows them in every plan.
- types: namespace
  what: A namespace that was taken out of its project is moved back. A `project_id` in another cluster still changes nothing, and earns a warning.
  why: The incumbent notices neither, and a replacement would delete all that the namespace holds.
- types: namespace
  what: Namespaces of a project with a quota are created one at a time, and a quota that fails validation is an error at creation and a warning afterwards.
  why: Created together they can overrun the quota, and then are active with a quota of zero.
- types: secret, registry, certificate
  what: One that lives in a namespace follows it to another project, and is not replaced. A missing `name`, and two `registries` blocks with one address, fail the plan.
  why: The Kubernetes secret is the same one. Rancher requires a name, and holds one entry for each address.
- types: certificate
  what: ECDSA and Ed25519 keys are accepted, `description` can be removed, and the type can be imported.
  why: Rancher allows all three.
  allows:
    - takeover project-certificate/3-clear rancher2_certificate.* update description
    - effect project-certificate/3-clear local/*:scn-certificate-* description
- types: pod_security_admission_configuration_template
  what: A `description` or an exemption that leaves the configuration is removed. The first plan shows those that the incumbent left behind.
  why: The incumbent never removes them, so workloads stay exempt.
  allows:
    - recorded project-edge-cases/2-update rancher2_pod_security_admission_configuration_template.exempt update exemptions
    - recorded psa-template/3-clear rancher2_pod_security_admission_configuration_template.full update description
    - recorded psa-template/3-clear rancher2_pod_security_admission_configuration_template.full update exemptions.0.*
    - takeover project-edge-cases/2-update rancher2_pod_security_admission_configuration_template.exempt update exemptions
    - takeover psa-template/3-clear rancher2_pod_security_admission_configuration_template.full update description
    - takeover psa-template/3-clear rancher2_pod_security_admission_configuration_template.full update exemptions.0.*
    - effect project-edge-cases/2-update podSecurityAdmissionConfigurationTemplate/scn-edge configuration.exemptions.namespaces
    - effect psa-template/3-clear podSecurityAdmissionConfigurationTemplate/scn-psa-full configuration.exemptions.*
    - effect psa-template/3-clear podSecurityAdmissionConfigurationTemplate/scn-psa-full description
