terraform import rancher2_oidc_client.grafana oc-abcde
