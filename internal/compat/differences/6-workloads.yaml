- types: secret_v2, config_map_v2, storage_class_v2, catalog_v2
  what: What Kubernetes cannot change in place replaces the object. That is `name`, a secret's `type`, a storage class's `parameters`, and `data` or `immutable` while immutable.
  why: The incumbent plans an update, which Kubernetes refuses.
  allows:
    - schema rancher2_secret_v2.name force_new
    - schema rancher2_secret_v2.type force_new
    - schema rancher2_catalog_v2.name force_new
    - schema rancher2_storage_class_v2.parameters force_new
    - fails v2-refused-updates/2-update
- types: secret_v2, config_map_v2, storage_class_v2, catalog_v2
  what: An update keeps finalizers and the fields that the schema lacks, and plans `resource_version` as unknown. An object whose cluster was deleted leaves the state.
  why: The incumbent erases the first, hands on a stale version, and fails on the last.
- types: secret_v2
  what: A value that is not UTF-8 is left out of `data`, and is kept by an update. What Kubernetes adds to a service account's token is no change.
  why: The incumbent damages the first, and shows the second in every plan.
- types: storage_class_v2
  what: "`mount_options` is sent in the configured order. `reclaim_policy = \"Recycle\"` fails the plan."
  why: A later option overrides an earlier one, so sorting changes their meaning. Kubernetes refuses that policy.
  allows:
    - schema rancher2_storage_class_v2.reclaim_policy one_of
    - effect storage-class-v2/* local/storage.k8s.io.storageclass/scn-storage-class-full mountOptions.*
- types: catalog_v2
  what: An update waits for the download of the new address. An unset `git_branch` goes when `git_repo` does, and `secret_namespace` without `secret_name` earns a warning.
  why: The incumbent believes the result of the download before, and says nothing of the ignored namespace.
- types: app_v2
  what: "`labels` and `annotations` are set on the app object. The app's own `objectset.rio.cattle.io/` annotations are not sent to the chart."
  why: The incumbent sets neither there, so both show in every plan.
  allows:
    - recorded app-v2-failures/1-create rancher2_app_v2.labelled update annotations.example.test/owner
    - recorded app-v2-failures/1-create rancher2_app_v2.labelled update labels.tier
    - takeover app-v2-failures/1-create rancher2_app_v2.labelled update annotations.example.test/owner
    - takeover app-v2-failures/1-create rancher2_app_v2.labelled update labels.tier
    - effect app-v2-failures/1-create local/catalog.cattle.io.app/scn-app-failures/labelled metadata.annotations.example.test/owner
    - effect app-v2-failures/1-create local/catalog.cattle.io.app/scn-app-failures/labelled metadata.labels.tier
    - effect app-v2/* local/catalog.cattle.io.app/scn-app/front spec.chart.metadata.annotations.objectset.rio.cattle.io/*
- types: app_v2
  what: A failed install is stored as tainted, and a failed upgrade is planned again. Every Helm operation, the uninstall too, ends within the timeout and shows its log.
  why: The incumbent forgets the first, takes the second for done, and can wait for ever.
- types: app_v2
  what: Changing only `wait`, `cleanup_on_fail`, `labels` or `project_id` runs no upgrade. A new `project_id` moves the namespace, unless that has been put in another project.
  why: Helm needs none of them, and the incumbent ignores the new project.
- types: app_v2
  what: A name or namespace that a certified chart dictates is no change, nor is the version that a range in `chart_version` gave.
  why: The incumbent replaces or upgrades such an app on every apply.
