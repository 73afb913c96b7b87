package checks

import (
	"strconv"
	"strings"

	"github.com/diffledger/diffledger/gate/internal/evaluator/tools"
)

// A linter's rules have too many options to list, but linters name them alike.
// So an option that has no row of its own is judged by its name and by the type of its value.

// optionOf returns the row for an option of a rule, or nil if its name says nothing.
func optionOf(rule *tools.Row, path string) *tools.Row {
	name := path[strings.LastIndexByte(path, '>')+1:]
	for _, row := range tools.Options() {
		if row.Match.Path(name) != nil {
			return &tools.Row{Is: row.Is, Value: row.Value, Item: rule.Item, As: name}
		}
	}
	return nil
}

// readOption records a switch, a number or an entry of a list.
func (c *collector) readOption(r reading, value string) {
	row, exempts := *r.row, r.row.Is == tools.Exempts
	_, err := strconv.ParseFloat(value, 64)
	switch isSwitch := strings.EqualFold(value, "true") || strings.EqualFold(value, "false"); {
	case isSwitch && exempts:
		row.Is = tools.Lax
	case isSwitch:
		// Its default is not known, so only to turn it off is a loss.
		row.Is, row.Order, row.Unset = tools.Level, []string{"false"}, "other"
	case err == nil && !exempts:
		row.Is = tools.Effort
	default:
		// Upgrades rename such lists, so an entry belongs to the rule alone.
		row = tools.Row{Is: choose(exempts, tools.Disables, tools.Enables), As: choose(exempts, "", "bans"), Within: row.Item}
	}
	r.row = &row
	c.read(r, value)
}

// readBareLimit records the number that follows the severity of a rule which is named like a limit, as in `complexity: [error, 10]`.
func (c *collector) readBareLimit(r reading, value string) {
	if option := optionOf(r.row, r.name); option != nil && option.Is == tools.Limit {
		option.As, r.row = "max", option
		c.read(r, value)
	}
}
