- types: token, custom_user_token
  what: A `ttl` that is unset, 0 or above the server's maximum is no change. `expires_at` shows the real expiry.
  why: The incumbent replaces such a token on every apply.
  allows:
    - schema rancher2_token.ttl default
    - schema rancher2_custom_user_token.ttl default
- types: token, custom_user_token
  what: Changing `renew` keeps the token. Both types can be imported.
  why: It says what to do at expiry, and is no part of the token.
  allows:
    - schema rancher2_token.renew force_new
    - schema rancher2_custom_user_token.renew force_new
- types: token, custom_user_token
  what: "`labels` and `annotations` stay in the state alone, and adding the first of them to an existing token is no change."
  why: Rancher drops them, so the incumbent shows them in every plan.
- types: user
  what: The password is set only when it changes. `must_change_password` is updated in place, and is no change once the user has chosen a password.
  why: The incumbent resets the password on every update, which clears that flag, and then replaces the user.
  allows:
    - schema rancher2_user.must_change_password force_new
    - takeover user-must-change-password/2-update rancher2_user.a update must_change_password
    - recorded user-must-change-password/2-update rancher2_user.a update must_change_password
    - effect user-must-change-password/2-update user/* mustChangePassword
    - effect user-must-change-password/2-update setting/first-login value
- types: user (data source)
  what: With neither `username` nor `name` it is an error.
  why: The incumbent returns nothing and says nothing.
- types: bootstrap
  what: A refresh replaces a dead token, and never drops the resource. A changed `token_ttl` rotates the token, and a changed `ui_default_landing` is sent.
  why: The state may hold the only copy of the admin's password, and the admin provider needs a live token during the plan.
