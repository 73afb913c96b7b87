package other

import (
	"github.com/diffledger/diffledger/gate/internal/evaluator/facts"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/php"
	"github.com/diffledger/diffledger/gate/internal/evaluator/lang/ruby"
)

// settingsFormats is for the languages whose settings are read, though their syntax is not.
// One that gets a Language of its own sets `Settings: SettingsFormats()` there instead.
func settingsFormats(language string) facts.SettingsFormats {
	switch language {
	case "PHP":
		return php.SettingsFormats()
	case "Ruby":
		return ruby.SettingsFormats()
	}
	return nil
}
