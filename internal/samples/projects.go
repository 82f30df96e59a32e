package samples

func projects() []Sample {
	return nil
}
