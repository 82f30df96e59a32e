package shared

type mintedTokens struct{}
