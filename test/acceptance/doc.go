// Package acceptance takes each type through its life, as an admin and as users with fewer rights. Like every test
// named TestAcc..., these run on the stand-in in `make test`, and on a real Rancher in `make testacc`.
package acceptance
