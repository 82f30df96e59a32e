package projects

import (
	"terraform-provider-rancher2/internal/check"
	"terraform-provider-rancher2/legacy/internal/fields"
)

// quantity is cleared with null, because Rancher would store an empty string.
func quantity(description string) fields.Field {
	return fields.String(description).Check(check.Quantity).ClearsToNull()
}

func quotaLimit() fields.Object {
	return fields.Object{
		"config_maps": quantity("Most config maps."),
		"limits_cpu": quantity("Most CPU that the limits of all containers may add up to, such " +
			"as `2000m`."),
		"limits_memory": quantity("Most memory that the limits of all containers may add up to, " +
			"such as `4Gi`."),
		"persistent_volume_claims": quantity("Most persistent volume claims."),
		"pods":                     quantity("Most pods that have not ended."),
		"replication_controllers":  quantity("Most replication controllers."),
		"requests_cpu": quantity("Most CPU that the requests of all containers may add up to, such " +
			"as `1000m`."),
		"requests_memory": quantity("Most memory that the requests of all containers may add up to, " +
			"such as `2Gi`."),
		"requests_storage": quantity("Most storage that all persistent volume claims may ask for, such " +
			"as `100Gi`."),
		"secrets":                 quantity("Most secrets."),
		"services":                quantity("Most services."),
		"services_load_balancers": quantity("Most services of type `LoadBalancer`."),
		"services_node_ports":     quantity("Most node ports that services may take."),
	}
}

func containerLimit(description string) fields.Field {
	return fields.Block(description, fields.Object{
		"limits_cpu":      quantity("CPU limit of a container that sets none, such as `500m`."),
		"limits_memory":   quantity("Memory limit of a container that sets none, such as `256Mi`."),
		"requests_cpu":    quantity("CPU request of a container that makes none, such as `100m`."),
		"requests_memory": quantity("Memory request of a container that makes none, such as `64Mi`."),
	}).Wire("containerDefaultResourceLimit")
}
