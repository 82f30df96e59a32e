# <project_id>
terraform import rancher2_project_members.shop local:p-abcde
