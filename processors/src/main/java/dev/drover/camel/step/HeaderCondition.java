package dev.drover.camel.step;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.Exchange;
import org.apache.camel.Predicate;

/**
 * A Simple expression that compares one of Drover's headers with names, or with null. Simple itself would try to
 * read both sides as numbers, and split the list of names again, for each message.
 *
 * @param names empty for a comparison with null
 */
record HeaderCondition(String header, List<String> names, boolean isNegated) implements Predicate {
    private static final Pattern FORM =
            Pattern.compile("\\$\\{header\\.(Drover\\w+)} (?:(==|!=) (?:null|'([A-Za-z_]+)')|in '([A-Za-z_,]+)')");

    /** Empty for an expression of any other form. */
    static Optional<HeaderCondition> parse(String simple) {
        Matcher parts = FORM.matcher(simple);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String names = parts.group(3) == null ? parts.group(4) : parts.group(3);
        return Optional.of(new HeaderCondition(
                parts.group(1).intern(),
                names == null ? List.of() : List.of(names.split(",")),
                "!=".equals(parts.group(2))));
    }

    @Override
    public boolean matches(Exchange exchange) {
        Object value = exchange.getMessage().getHeader(header);
        return (value == null ? names.isEmpty() : names.contains(value.toString())) != isNegated;
    }
}
