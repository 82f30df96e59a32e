package samples

func access() []Sample {
	return nil
}
