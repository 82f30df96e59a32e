- types: provider
  what: The block is validated before any request. Half a key pair, or a `ca_certs` that is not PEM, is an error. `ca_certs` is the only trust store, for logins too.
  why: The incumbent ignores the first, crashes on the second, and trusts two different sets of authorities.
- types: provider
  what: No credential at all is an error only when something needs one. With `bootstrap = true`, a token in the environment is ignored.
  why: A service account token needs none, and the environment's token is meant for the admin provider.
  allows:
    - schema provider.retries computed
- types: all
  what: An object leaves the state only when Rancher says that it is gone. After a 403 that cannot be settled it stays, with a warning.
  why: Otherwise a lost right or a proxy's error page makes Terraform plan to create everything again.
- types: all
  what: A new object carries the annotation `terraform.cattle.io/create-id`, which the state does not show.
  why: It finds the object again when the answer to its creation is lost, with no duplicate and no guess.
  allows:
    # Rancher adds this one only to a role template that comes with no annotation.
    - effect role-template/* roleTemplate/* annotations.cleanup.cattle.io/rtUpgradeCluster
- types: all
  what: A `rancher.io/` or `cattle.io/` label or annotation that this provider applied is removed when it leaves the configuration. One that only the incumbent applied is kept.
  why: The incumbent never removes one, and its state does not say who set a key.
- types: all
  what: Values from a fixed set are accepted in any letter case and sent as Rancher spells them. Ids and other strings of a known form are checked at plan time.
  why: The incumbent lets them through the plan, and Rancher then refuses them.
- types: user, secret_v2, app_v2
  what: If the very first plan runs with `-refresh=false`, it shows an update that changes no value. A plan that refreshes is empty.
  why: These types gain a sensitive write-only argument, and Terraform notes in the state which arguments are sensitive.
  allows:
    - recorded * rancher2_user.* update
    - recorded * rancher2_secret_v2.* update
    - recorded * rancher2_app_v2.* update
