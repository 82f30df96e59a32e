terraform import rancher2_global_role.auditor gr-abcde
