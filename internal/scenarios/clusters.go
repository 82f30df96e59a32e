package scenarios

func clusters() []Scenario {
	return nil
}
