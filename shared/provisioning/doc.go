// Package provisioning has the operations on the RKE2 and K3s clusters that Rancher builds, their rollouts and day-2
// operations, and what they are built from: machine configs, cloud credentials and drivers.
package provisioning
