package dev.drover.kamelet;

import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.core.Ownership;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The parameter {@code owner} of a kamelet, which marks what a user's route writes. {@link #id} must fit a label. */
public record RouteOwnerId(String name) {
    private static final Pattern NAME = Pattern.compile("[a-z0-9]([-a-z0-9]{0,55}[a-z0-9])?");

    public RouteOwnerId {
        name = name.strip().toLowerCase(Locale.ROOT);
        if (!NAME.matcher(name).matches()) {
            throw new DroverException("the owner id '" + MessageText.oneLine(name)
                    + "' must be 1 to 57 letters, digits and inner hyphens");
        }
    }

    /** Empty for a parameter that was left blank. */
    public static Optional<RouteOwnerId> parse(String name) {
        return name.isBlank() ? Optional.empty() : Optional.of(new RouteOwnerId(name));
    }

    /** The id that the route's objects carry where Drover's copies carry the hub's id. */
    public String id() {
        return Ownership.ROUTE + name;
    }
}
