package endpoint

import (
	"context"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// Most servers refuse a prompt that is longer than the model's context. Ollama
// drops its start, or whole earlier turns, and answers as if nothing were amiss.
// Only the count of tokens that it read gives that away.
const (
	// smallestContext is less than any model has, so a lower count is no count.
	smallestContext = 256
	// A diff with numbered lines seldom has more than usualBytesPerToken.
	usualBytesPerToken = 5
	// Contexts come in multiples of contextStep, and a cut lands within contextSlack of one.
	contextStep, contextSlack = 512, 8
	leastPadding              = 64
)

// wasCut reports whether the model lacked part of the prompt while it replied.
// In doubt it sends the request again, padded by the length of the reply: a
// server that had room for both counts the padding too, whatever its tokenizer.
func (c *Client) wasCut(ctx context.Context, request openai.ChatCompletionRequest, earlier *Correction, reply Reply) (bool, error) {
	if earlier != nil && reply.PromptTokens > 0 && reply.PromptTokens < earlier.PromptTokens {
		return true, nil
	}
	if !mayBeCut(request, reply) {
		return false, nil
	}
	padding := min(max(reply.completionTokens, leastPadding), maxTokens)
	request.Messages = slices.Clone(request.Messages)
	request.Messages[len(request.Messages)-1].Content += "\n" + strings.Repeat(" word", padding) + "\nReply with OK."
	if !c.plain {
		request = c.constrain(request, maxTokens)
	}
	padded, err := send(ctx, c.api, request, c.patience.Reply)
	if rejected(err) && aboutSize.MatchString(err.Error()) {
		return false, nil // A server that refuses a long prompt does not cut one.
	}
	return padded.PromptTokens < reply.PromptTokens+padding, err
}

func mayBeCut(request openai.ChatCompletionRequest, reply Reply) bool {
	size, tokens := 0, reply.PromptTokens
	for _, m := range request.Messages {
		size += len(m.Content)
	}
	if reply.fromOllama {
		return tokens > 0
	}
	return tokens >= smallestContext && (size > tokens*usualBytesPerToken || (tokens+contextSlack)%contextStep <= 2*contextSlack)
}
