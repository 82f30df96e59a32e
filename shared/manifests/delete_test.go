package manifests_test

import (
	"errors"
	"testing"

	"terraform-provider-rancher2/shared"
	"terraform-provider-rancher2/shared/manifests"
	"terraform-provider-rancher2/shared/wire"
	"terraform-provider-rancher2/test/kit/acctest"
)

// A delete whose reply was lost is sent again, and then finds nothing.
func TestDeletingAnObjectThatIsAlreadyGoneSucceeds(t *testing.T) {
	t.Parallel()
	admin := acctest.StandIn(t).Admin()
	id := manifests.ID{Cluster: "local", Kind: "ConfigMap", Namespace: "default", Name: "settings"}
	object := manifests.New(admin, id, "v1")
	_, err := object.Create(t.Context(), wire.Object{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": wire.Object{"name": id.Name},
	})
	acctest.Must(t, err)

	acctest.Must(t, object.Delete(t.Context()))
	_, err = object.Get(t.Context())
	acctest.Equal(t, "whether the object is gone", errors.Is(err, shared.ErrGone), true)
	acctest.Must(t, object.Delete(t.Context()))
}
