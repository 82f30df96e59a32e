package scenarios

func projects() []Scenario {
	return nil
}
