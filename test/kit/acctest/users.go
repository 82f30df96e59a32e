package acctest

import (
	"context"
	"crypto/rand"
	"time"

	"terraform-provider-rancher2/shared/access"
	"terraform-provider-rancher2/shared/identity"
	"terraform-provider-rancher2/shared/projects"
	"terraform-provider-rancher2/shared/wire"
)

// longestSettling is how long a test waits for Rancher's controllers.
const longestSettling = 3 * time.Minute

// NewUser makes a local user with some global roles, and deletes it after the test.
func (r *Rancher) NewUser(globalRoles ...string) (id string, account identity.Account) {
	r.t.Helper()
	account = identity.Account{Username: Name("user"), Password: rand.Text()}
	admin := r.Admin()
	user, err := identity.Users(admin).Create(r.t.Context(), wire.Object{"username": account.Username, "password": account.Password})
	Must(r.t, err)
	id = user.String("id")
	r.deleteAfterTest(identity.Users(admin).Delete, id)
	for _, role := range globalRoles {
		_, err := access.GlobalRoleBindings(admin).Create(r.t.Context(), wire.Object{"globalRoleId": role, "userId": id})
		Must(r.t, err)
	}
	if r.Server != nil {
		r.Settle()
	}
	return id, account
}

// NewToken mints an API token for a user. The cluster may be empty.
func (r *Rancher) NewToken(account identity.Account, clusterID string) string {
	r.t.Helper()
	token := identity.UserToken{Clients: r.Admin(), Account: account}
	_, err := token.Mint(r.t.Context(), wire.Object{"description": Name("test"), "clusterId": clusterID})
	Must(r.t, err)
	return token.Token
}

// StandardUser returns the same Rancher as a new user with the global role "user" sees it, and that user's id.
// Call it on the admin's Rancher. Admin, on the result, is a bundle with the new user's token.
func (r *Rancher) StandardUser() (user *Rancher, id string) {
	r.t.Helper()
	id, account := r.NewUser("user")
	user = r.WithEnv("RANCHER_TOKEN_KEY", r.NewToken(account, ""))
	user.awaitRead("settings", "server-version")
	return user, id
}

// ClusterUser is StandardUser for a user with a role in a cluster, such as "cluster-owner" or "cluster-member".
func (r *Rancher) ClusterUser(clusterID, role string) (user *Rancher, id string) {
	r.t.Helper()
	user, id = r.StandardUser()
	_, err := access.ClusterRoleBindings(r.Admin()).Create(r.t.Context(), wire.Object{"clusterId": clusterID, "userId": id, "roleTemplateId": role})
	Must(r.t, err)
	user.awaitRead("clusters", clusterID)
	return user, id
}

// ProjectOwner is StandardUser for the owner of a new project, whose id it returns. The project is deleted after the test.
func (r *Rancher) ProjectOwner(clusterID string) (owner *Rancher, projectID string) {
	r.t.Helper()
	owner, id := r.StandardUser()
	admin := r.Admin()
	project, err := projects.Projects(admin).Create(r.t.Context(), wire.Object{"clusterId": clusterID, "name": Name("project")})
	Must(r.t, err)
	projectID = project.String("id")
	r.deleteAfterTest(admin.Management("projects").Delete, projectID)
	_, err = access.ProjectRoleBindings(admin).Create(r.t.Context(), wire.Object{"projectId": projectID, "userId": id, "roleTemplateId": "project-owner"})
	Must(r.t, err)
	owner.awaitRead("projects", projectID)
	owner.awaitRead("clusters", clusterID)
	return owner, projectID
}

// Eventually ends the test unless a condition comes true once Rancher's controllers have done their work.
func (r *Rancher) Eventually(what string, holds func() bool) {
	r.t.Helper()
	if r.Server != nil {
		r.Settle()
	}
	for deadline := time.Now().Add(longestSettling); !holds(); time.Sleep(500 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("gave up after %s waiting for %s", longestSettling, what)
		}
	}
}

// awaitRead waits until this Rancher's user may read a management object, since rights trail their binding.
func (r *Rancher) awaitRead(plural, id string) {
	r.t.Helper()
	r.Eventually("the right to read "+plural+" "+id, func() bool {
		_, err := r.Admin().Management(plural).Get(r.t.Context(), id)
		return err == nil
	})
}

// deleteAfterTest removes an object from a real Rancher when the test ends. A stand-in ends with its test.
func (r *Rancher) deleteAfterTest(remove func(context.Context, string) error, id string) {
	if r.Server == nil {
		r.t.Cleanup(func() { Must(r.t, remove(withoutCancel(r.t), id)) })
	}
}
