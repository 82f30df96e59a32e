package check

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"

	"terraform-provider-rancher2/shared/wire"
)

// RewriteYAML returns YAML for the object, and keeps as much as it can of the given text's order, comments and quotes.
// A plan between the two texts then shows only the lines that differ.
func RewriteYAML(text string, object wire.Object) string {
	before, err := ParseYAML(text)
	var document yamlv3.Node
	switch {
	case err == nil && wire.SameJSON(before, object):
		return text
	case json.Valid([]byte(text)), len(object) == 0:
		encoded, _ := json.Marshal(object) //nolint:errchkjson // It came as JSON.
		return string(encoded)
	case err != nil, yamlv3.Unmarshal([]byte(Dedent(text)), &document) != nil, len(document.Content) != 1:
		return FormatYAML(object)
	}
	// People write a list's dashes in either of two columns.
	useCompact := hasCompactList(&document)
	rewriteNode(document.Content[0], before, object)
	// The result is checked, since aliases and the special values of YAML 1.1 can make the rewritten text mean
	// something else.
	rewritten := encodeNode(&document, useCompact)
	if after, err := ParseYAML(rewritten); err != nil || !wire.SameJSON(after, object) {
		return FormatYAML(object)
	}
	return rewritten
}

func hasCompactList(node *yamlv3.Node) bool {
	for i, child := range node.Content {
		if node.Kind == yamlv3.MappingNode && child.Kind == yamlv3.SequenceNode &&
			child.Column == node.Content[i&^1].Column || hasCompactList(child) {
			return true
		}
	}
	return false
}

func encodeNode(node *yamlv3.Node, compact bool) string {
	var out strings.Builder
	encoder := yamlv3.NewEncoder(&out)
	encoder.SetIndent(2)
	if compact {
		encoder.CompactSeqIndent()
	}
	_ = encoder.Encode(node) // The caller reads the result back.
	return out.String()
}

func rewriteNode(node *yamlv3.Node, before, after any) {
	was, now := wire.AsObject(before), wire.AsObject(after)
	items := wire.AsList(after)
	switch {
	case wire.SameJSON(before, after):
	case node.Kind == yamlv3.MappingNode && len(now) > 0:
		var content []*yamlv3.Node
		for pair := range slices.Chunk(node.Content, 2) {
			if value, kept := now[pair[0].Value]; kept {
				rewriteNode(pair[1], was[pair[0].Value], value)
				content = append(content, pair...)
			}
		}
		added := maps.Clone(now)
		for key := range was {
			delete(added, key)
		}
		if len(added) > 0 {
			content = append(content, nodeOf(added).Content...)
		}
		node.Content = content
	case node.Kind == yamlv3.SequenceNode && len(items) == len(node.Content) &&
		len(items) == len(wire.AsList(before)) && len(items) > 0:
		for i, item := range items {
			rewriteNode(node.Content[i], wire.AsList(before)[i], item)
		}
	default:
		fresh := nodeOf(after)
		fresh.LineComment = node.LineComment
		if fresh.Tag == "!!str" && node.Tag == "!!str" && fresh.Style == 0 {
			fresh.Style = node.Style
		}
		*node = *fresh
	}
}

func nodeOf(value any) *yamlv3.Node {
	var document yamlv3.Node
	if yamlv3.Unmarshal([]byte(FormatYAML(wire.Object{"value": value})), &document) != nil ||
		len(document.Content) == 0 {
		return &yamlv3.Node{Kind: yamlv3.ScalarNode}
	}
	return document.Content[0].Content[1]
}
