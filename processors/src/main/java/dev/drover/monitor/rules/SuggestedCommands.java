package dev.drover.monitor.rules;

import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.TransportType;
import dev.drover.spi.RolloutWait;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the commands that look further into a problem, the most telling first. None of them changes anything. */
public final class SuggestedCommands {
    private static final Set<Kind> WITH_LOGS = Stream.of(
                    "Pod",
                    "Deployment.apps",
                    "StatefulSet.apps",
                    "DaemonSet.apps",
                    "ReplicaSet.apps",
                    "Job.batch",
                    "CronJob.batch")
            .map(Kind::parse)
            .collect(Collectors.toUnmodifiableSet());

    private static final Pattern HOLDER =
            Pattern.compile(Pattern.quote(RolloutWait.HOLDER) + "(?:Team)?Propagation ([a-z0-9][-a-z0-9./]*)");

    /** A word of only these characters means the same to every shell, with or without quotes. */
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9][-A-Za-z0-9_./:]*");

    private SuggestedCommands() {}

    /** {@code source} is the copy's hub object, whose Namespace may have another name. */
    public static List<String> forCopy(CopyKey copy, ObjectKey source, Problem problem, TransportType transport) {
        ObjectKey object = copy.object();
        String target = " --edge " + quote(copy.edge());
        String explain = "drover explain " + reference(source) + namespace(source) + target;
        String status = "drover status" + target;
        String name = object.name().startsWith("-") ? "" : " " + quote(object.name());
        String get = "drover get " + quote(kind(object)) + name + namespace(object) + target + " -o yaml"
                + (name.isEmpty() ? " -- " + quote(object.name()) : "");
        String events = "drover get events" + (object.isNamespaced() ? namespace(object) : " -A") + target;
        String logs = "drover logs " + reference(object) + namespace(object) + target;

        // Nobody can read a Secret on an edge, or anything on an edge with a mailbox.
        boolean isReadable = transport != TransportType.PULL && !object.is(Kind.SECRET);
        return switch (problem.reason()) {
            case NOT_READY ->
                isReadable ? List.of(WITH_LOGS.contains(object.kind()) ? logs : get, events) : List.of(status);
            case CONFLICT, CONTESTED, DROPPED -> List.of(isReadable ? get : explain);
            case REJECTED, FORBIDDEN, RENDER_FAILED -> List.of(explain);
            case KIND_MISSING -> List.of(status);
            case UNREACHABLE -> List.of(describeEdge(copy.edge()));
            case HELD -> {
                Matcher holder = HOLDER.matcher(problem.message());
                yield List.of(holder.find() ? "drover rollout status " + quote(holder.group(1)) : explain);
            }
        };
    }

    /** For a problem that concerns no single copy, such as a kind that cannot be listed. The edge may be empty. */
    public static List<String> forEdge(String edge) {
        return List.of(edge.isEmpty() ? "drover status" : "drover status --edge " + quote(edge));
    }

    /** For one of the {@link EdgeFlags}. None for a flag that is no problem. */
    public static List<String> forFlag(String edge, String word) {
        return switch (word) {
            case EdgeFlags.UNREACHABLE, EdgeFlags.SILENT -> List.of(describeEdge(edge));
            case EdgeFlags.HUB_BEHIND, EdgeFlags.WITHDRAWAL_HELD -> List.of("drover plan");
            case EdgeFlags.LIST_FAILED, EdgeFlags.DRAINING -> forEdge(edge);
            default -> List.of();
        };
    }

    public static List<String> forRollout(ObjectKey policy) {
        String name = quote(policy.isNamespaced() ? policy.namespace() + "/" + policy.name() : policy.name());
        return List.of("drover rollout status " + name, "drover rollout history " + name);
    }

    private static String describeEdge(String edge) {
        return "kubectl describe edgecluster " + quote(edge);
    }

    /** A custom kind has its group, since another group may have a kind of the same name. */
    private static String kind(ObjectKey object) {
        Kind kind = object.kind();
        return (kind.group().contains(".") ? kind.toString() : kind.name()).toLowerCase(Locale.ROOT);
    }

    private static String reference(ObjectKey object) {
        return quote(kind(object) + "/" + object.name());
    }

    private static String namespace(ObjectKey object) {
        return object.isNamespaced() ? " -n " + quote(object.namespace()) : "";
    }

    /** The name of a Role, for one, may have any character but a slash and a percent sign. */
    static String quote(String word) {
        return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
