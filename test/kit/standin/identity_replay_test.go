package standin

import "testing"

// developmentBuild makes the server call itself what the recorded one did in some runs.
func developmentBuild(c client) {
	c.Edit("setting/server-version", func(o object) { o["default"] = "dev" })
}

func TestReplayIdentity(t *testing.T) {
	t.Parallel()
	for name, before := range map[string]map[int]func(client){
		"bootstrap":                 {0: developmentBuild},
		"user":                      nil,
		"user-must-change-password": nil,
		"token":                     nil,
		"token-clamped":             nil,
		"token-labels":              nil,
		"custom-user-token":         nil,
		"custom-user-token-rotate":  nil,
		"setting":                   {0: developmentBuild},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// Rancher leaves the update link out of some reads of a setting that it then lets the caller update.
			replay(t, name, replayOptions{before: before, ignore: []string{"globalRoleBinding.status.*", "setting.links.update"}})
		})
	}
}
