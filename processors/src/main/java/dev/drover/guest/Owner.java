package dev.drover.guest;

import dev.drover.model.DroverException;
import dev.drover.model.Marks;
import dev.drover.model.Text;
import java.util.Locale;
import java.util.regex.Pattern;

/** The name under which a user's route writes. Its {@link #id} must fit into a label. */
public record Owner(String name) {
    private static final Pattern NAME = Pattern.compile("[a-z0-9]([-a-z0-9]{0,55}[a-z0-9])?");

    public Owner {
        name = name.strip().toLowerCase(Locale.ROOT);
        if (!NAME.matcher(name).matches()) {
            throw new DroverException(
                    "the owner id '" + Text.oneLine(name) + "' must be 1 to 57 letters, digits and inner hyphens");
        }
    }

    /** What its objects carry where Drover's copies carry the hub's id. */
    public String id() {
        return Marks.ROUTE + name;
    }
}
