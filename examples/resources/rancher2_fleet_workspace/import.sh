# <name>
terraform import rancher2_fleet_workspace.edge edge
