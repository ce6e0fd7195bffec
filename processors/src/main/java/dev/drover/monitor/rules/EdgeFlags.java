package dev.drover.monitor.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.monitor.rules.FleetSnapshot.Flag;
import dev.drover.report.rules.Conditions;
import dev.drover.report.rules.ListingFailure;
import dev.drover.status.rules.EdgeClusterStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists the flags that the fleet page shows beside an edge, such as Unreachable, Cordoned or Draining. */
public final class EdgeFlags {
    /** Not a flag that is shown: the edge answers. */
    public static final String CONNECTED = "Connected";

    /** Not a flag, but a column: copies stay on the edge that no policy is known to want. */
    public static final String LEFTOVER = "Leftover";

    public static final String CONNECTING = "Connecting";
    public static final String SILENT = "Silent";
    public static final String UNREACHABLE = "Unreachable";
    public static final String LIST_FAILED = ListingFailure.REASON;
    public static final String HUB_BEHIND = "HubBehind";
    public static final String WITHDRAWAL_HELD = "WithdrawalHeld";
    public static final String DRAINED = "Drained";

    static final String DRAINING = "Draining";

    private static final String CORDONED = "Cordoned";
    private static final String SUSPENDED = "Suspended";

    private EdgeFlags() {}

    /** Only the EdgeCluster's stored {@code status} remembers that an edge was drained before it went away. */
    public static List<Flag> of(EdgeClusterStatus facts, JsonNode status) {
        EdgeClusterSpec edge = facts.edge();
        List<Flag> flags = new ArrayList<>();
        contact(facts.health()).ifPresent(flags::add);
        facts.listingFailure().ifPresent(failure -> flags.add(new Flag(LIST_FAILED, failure.message())));
        if (facts.safeguards().isHubBehind()) {
            flags.add(new Flag(HUB_BEHIND, "it has changes that the hub no longer knows of, and is left as it is"));
        }
        facts.safeguards().brake().ifPresent(cause -> flags.add(new Flag(WITHDRAWAL_HELD, cause)));
        if (edge.isDraining() && Conditions.isTrue(status, DRAINED)) {
            flags.add(new Flag(DRAINED, "it holds no copy"));
        } else if (edge.isDraining()) {
            flags.add(new Flag(DRAINING, "no policy keeps it; copies left: " + copiesLeft(facts)));
        }
        if (edge.isCordoned()) {
            flags.add(new Flag(CORDONED, "no policy newly chooses it; what it has is kept current"));
        }
        if (edge.isSuspended()) {
            flags.add(new Flag(SUSPENDED, "nothing is changed on it, not even drift"));
        }
        return List.copyOf(flags);
    }

    /** Only the words, which are cheap to compare, and with {@link #CONNECTED}. A drained edge counts as draining. */
    public static List<String> words(
            EdgeClusterSpec edge, EdgeHealth health, boolean isUnlisted, boolean isHubBehind, boolean isBraked) {
        return Stream.of(
                        contactWord(health).orElse(CONNECTED),
                        isUnlisted ? LIST_FAILED : "",
                        isHubBehind ? HUB_BEHIND : "",
                        isBraked ? WITHDRAWAL_HELD : "",
                        edge.isDraining() ? DRAINING : "",
                        edge.isCordoned() ? CORDONED : "",
                        edge.isSuspended() ? SUSPENDED : "")
                .filter(word -> !word.isEmpty())
                .toList();
    }

    public static Optional<String> contactWord(EdgeHealth health) {
        return contact(health).map(Flag::word);
    }

    private static String copiesLeft(EdgeClusterStatus facts) {
        return facts.health().is(EdgeHealth.State.READY) ? String.valueOf(facts.copies()) : "unknown, until it answers";
    }

    /** The flag for an edge that does not answer. Empty for an edge that answers. */
    private static Optional<Flag> contact(EdgeHealth health) {
        return switch (health.state()) {
            case READY -> Optional.empty();
            case UNHEARD -> Optional.of(new Flag(CONNECTING, health.message()));
            case SILENT ->
                Optional.of(new Flag(SILENT, "status on the hub still counts its last reports; " + health.message()));
            case DOWN -> Optional.of(new Flag(UNREACHABLE, health.message() + " (" + health.reason() + ")"));
        };
    }
}
