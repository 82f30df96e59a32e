package samples

func clusters() []Sample {
	return nil
}
