terraform import rancher2_service_account_token.ci "token-abcde:$SECRET"
