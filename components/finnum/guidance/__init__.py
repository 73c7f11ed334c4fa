"""From classified numerals to rows of guidance."""
