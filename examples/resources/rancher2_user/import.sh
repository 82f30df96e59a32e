terraform import rancher2_user.robot u-abcde
