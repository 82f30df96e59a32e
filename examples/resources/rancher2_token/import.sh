# With the id alone, the state has no secret.
terraform import rancher2_token.ci "token-abcde:$SECRET"
