package dev.drover.kamelet;

import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.core.Ownership;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The name under which a user's route writes. Its {@link #id} must fit into a label. */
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

    /** What its objects carry where Drover's copies carry the hub's id. */
    public String id() {
        return Ownership.ROUTE + name;
    }
}
