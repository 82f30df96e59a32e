package scenarios

func access() []Scenario {
	return nil
}
