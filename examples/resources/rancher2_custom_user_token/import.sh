terraform import rancher2_custom_user_token.ci "token-abcde:$SECRET"
