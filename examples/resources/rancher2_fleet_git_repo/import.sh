# <workspace>/<name>
terraform import rancher2_fleet_git_repo.platform fleet-default/platform
