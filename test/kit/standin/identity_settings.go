package standin

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const defaultTTLSetting = "auth-token-default-ttl-minutes"

func registerSettings(w *world) {
	w.seed(func() {
		versions := map[string]string{"2.12": "v2.12.12", "2.13": "v2.13.8", "2.14": "v2.14.4", "2.15": "v2.15.0"}
		w.get("", "setting", "server-version").obj["default"] = cmp.Or(versions[w.options.Version], "dev")
		if w.atLeast(Development) {
			// pkg/settings/setting.go
			w.put("", "setting", defaultTTLSetting, object{"name": defaultTTLSetting, "default": "129600"})
		}
		w.put("", "setting", "cacerts", object{"name": "cacerts", "default": "", "value": strings.TrimSpace(w.caCerts)})
	})
	w.add("setting", rules{
		validate: validateSetting,
		admit:    admitSetting,
		validateDelete: func(_ *call, r *record) *reply {
			return checkSettingIsWritable(r.obj)
		},
		view: func(_ *call, _ *record, out object) {
			switch {
			case out["source"] == "env":
				delete(child(out, "links"), "update")
			case text(out, "value") == "":
				out["value"], out["source"] = text(out, "default"), "default"
			default:
				out["source"], out["customized"] = "db", true
			}
		},
	})
	w.mirror("v1:management.cattle.io.setting", "setting", func(r *record, v3, v1 object) {
		v1["value"], v1["default"], v1["customized"], v1["source"] = v3["value"], text(v3, "default"), false, text(r.obj, "source")
	})
}

// setting returns a setting's effective value.
func (w *world) setting(name string) string {
	r := w.get("", "setting", name)
	if r == nil {
		return ""
	}
	return cmp.Or(text(r.obj, "value"), text(r.obj, "default"))
}

func checkSettingIsWritable(setting object) *reply {
	if setting["source"] == "env" {
		return failure(http.StatusMethodNotAllowed, "MethodNotAllow", "%s is readOnly because its value is from environment variable", setting["id"])
	}
	if setting["id"] == "cacerts" {
		return failure(http.StatusMethodNotAllowed, "MethodNotAllow", "cacerts is readOnly")
	}
	return nil
}

func validateSetting(c *call, old, next object) *reply {
	if old == nil {
		return nil
	}
	if refusal := checkSettingIsWritable(old); refusal != nil {
		return refusal
	}
	if _, sent := c.body["value"]; !sent {
		return failure(http.StatusInternalServerError, "ServerError", "value not found")
	}
	name := text(next, "id")
	if name == "auth-user-info-max-age-seconds" || strings.HasPrefix(name, "crt-default-") && c.atLeast("2.15") {
		if _, err := strconv.Atoi(text(next, "value")); err != nil {
			return invalidBody("%v", err)
		}
	}
	return nil
}

func admitSetting(c *call, _, next object) *reply {
	const resource = "settings.management.cattle.io"
	name, value := text(next, "id"), text(next, "value")
	if value == "" {
		return nil
	}
	minutes := func(s string) time.Duration {
		n, _ := strconv.Atoi(s)
		return time.Duration(n) * time.Minute
	}
	session := minutes(c.setting("auth-user-session-ttl-minutes"))
	switch {
	case slices.Contains([]string{"disable-inactive-user-after", "delete-inactive-user-after"}, name):
		period, err := time.ParseDuration(value)
		switch {
		case err != nil || period < 0:
			return denied(resource, "value: Invalid value: %q: not a duration", value)
		case period > 0 && name == "delete-inactive-user-after" && period < 336*time.Hour:
			return denied(resource, "value: Forbidden: must be at least 336h0m0s")
		case period > 0 && period < session:
			return denied(resource, "value: Forbidden: can't be less than auth-user-session-ttl-minutes")
		}
	case name == "user-last-login-default":
		if _, err := time.Parse(time.RFC3339, value); err != nil {
			return denied(resource, "value: Invalid value: %q: %v", value, err)
		}
	case name == "user-retention-cron" && len(strings.Fields(value)) != 5 && !strings.HasPrefix(value, "@"):
		return denied(resource, "value: Invalid value: %q: expected exactly 5 fields", value)
	case name == "auth-user-session-idle-ttl-minutes" && session > 0 && minutes(value) > session:
		return denied(resource, "value: Forbidden: can't be greater than auth-user-session-ttl-minutes")
	}
	return nil
}
