package dev.drover.report.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Kind;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Explains in one line why the worst of a workload's pods is not ready, as with ImagePullBackOff. The text has no
 * count, time or pod name, so that it stays the same while a pod fails over and over. It has no message from a
 * container or a kubelet, since those may quote a Secret.
 */
public final class PodDiagnosis {
    private static final String LOOPING = " and is in CrashLoopBackOff";
    private static final Set<String> STARTING = Set.of("ContainerCreating", "PodInitializing");

    /** The worst first. A pod that is gone for good may have been replaced long ago. */
    private enum Rank {
        CANNOT_START,
        EXITS,
        UNSCHEDULED,
        UNREADY,
        STARTING,
        NONE,
        GONE
    }

    /** The container is empty if the cause is the whole pod's. */
    private record Cause(Rank rank, String text, String container) {
        Cause(Rank rank, String text) {
            this(rank, text, "");
        }
    }

    /**
     * The pod whose log is the most likely to explain a fault. The container and the cause are empty if it has none.
     */
    public record WorstPod(JsonNode pod, String container, String cause) {}

    private static final Comparator<Cause> WORST_FIRST =
            Comparator.comparing(Cause::rank).thenComparing(Cause::text);

    private PodDiagnosis() {}

    /** Whether a copy of this kind can wait for pods. */
    public static boolean appliesTo(Kind kind) {
        return WorkloadReadinessRules.covers(kind) || Set.of("Job.batch", "Pod").contains(kind.toString());
    }

    /** The cause of the worst pod, or the empty string if no pod shows a cause. */
    public static String of(List<JsonNode> pods) {
        return pods.stream()
                .filter(pod -> !pod.path("metadata").has("deletionTimestamp"))
                .flatMap(PodDiagnosis::causes)
                .min(WORST_FIRST)
                .map(Cause::text)
                .orElse("");
    }

    /**
     * The pod with the worst cause. Among equals it is one that is not ready, then the one with the most restarts, and
     * then the newest. A pod that is being deleted or is gone for good comes after the healthy ones.
     */
    public static Optional<WorstPod> worst(List<JsonNode> pods) {
        Cause none = new Cause(Rank.NONE, "");
        Function<JsonNode, Cause> cause = pod -> causes(pod).min(WORST_FIRST).orElse(none);
        Comparator<JsonNode> byAge = Comparator.comparing(
                pod -> pod.at("/metadata/creationTimestamp").asText());
        return pods.stream()
                .min(Comparator.comparing((JsonNode pod) -> pod.path("metadata").has("deletionTimestamp"))
                        .thenComparing(pod -> cause.apply(pod).rank())
                        .thenComparing(pod -> Conditions.isTrue(pod.path("status"), "Ready"))
                        .thenComparingInt(pod -> -restarts(pod))
                        .thenComparing(byAge.reversed()))
                .map(pod -> new WorstPod(
                        pod, cause.apply(pod).container(), cause.apply(pod).text()));
    }

    private static int restarts(JsonNode pod) {
        return pod.path("status").findValues("restartCount").stream()
                .mapToInt(JsonNode::asInt)
                .sum();
    }

    /** Keeps a CrashLoopBackOff diagnosis while the container passes through its running and exited states. */
    public static String stabilize(String before, String now) {
        return before.equals(now + LOOPING) ? before : now;
    }

    private static Stream<Cause> causes(JsonNode pod) {
        JsonNode status = pod.path("status");
        if (status.path("phase").asText().equals("Succeeded") || Conditions.isTrue(status, "Ready")) {
            return Stream.empty();
        }
        boolean hasFailed = status.path("phase").asText().equals("Failed");
        if (hasFailed && status.hasNonNull("reason")) {
            return Stream.of(new Cause(Rank.GONE, "it failed with " + reason(status)));
        }
        JsonNode scheduled = Conditions.find(status, "PodScheduled");
        if (Conditions.isFalse(scheduled)) {
            return Stream.of(new Cause(Rank.UNSCHEDULED, "it is " + reason(scheduled) + schedulerReasons(scheduled)));
        }
        List<Cause> ofInit =
                causes("init container ", status.path("initContainerStatuses")).toList();
        // The other containers only wait for a failing init container.
        Stream<Cause> causes =
                ofInit.isEmpty() ? causes("container ", status.path("containerStatuses")) : ofInit.stream();
        boolean isReplaced =
                hasFailed && !pod.at("/spec/restartPolicy").asText().equals("Never");
        return isReplaced ? causes.map(cause -> new Cause(Rank.GONE, cause.text(), cause.container())) : causes;
    }

    private static Stream<Cause> causes(String role, JsonNode containers) {
        return containers
                .valueStream()
                .flatMap(container -> cause(role, container).stream()
                        .map(cause -> new Cause(
                                cause.rank(),
                                cause.text(),
                                container.path("name").asText())));
    }

    private static Optional<Cause> cause(String role, JsonNode container) {
        String who = role + container.path("name").asText();
        JsonNode state = container.path("state");
        // A container that is restarted after each success is in a loop too.
        boolean isDone = state.at("/terminated/exitCode").asInt(-1) == 0
                && container.path("lastState").isEmpty();
        if (isDone || container.path("ready").asBoolean()) {
            return Optional.empty();
        }
        String waits = state.has("waiting") ? reason(state.path("waiting")) : "";
        JsonNode exit = state.has("terminated") ? state.path("terminated") : container.at("/lastState/terminated");
        if (exit.isObject() && waits.matches("|CrashLoopBackOff|RunContainerError")) {
            int code = exit.path("exitCode").asInt();
            String text = who + " last exited with " + reason(exit) + " (code " + code + ")";
            return Optional.of(new Cause(Rank.EXITS, waits.equals("CrashLoopBackOff") ? text + LOOPING : text));
        }
        if (waits.isEmpty()) {
            return Optional.of(new Cause(Rank.UNREADY, who + " runs but is not ready"));
        }
        // A kubelet goes back and forth between these two.
        String steady = waits.equals("ErrImagePull") ? "ImagePullBackOff" : waits;
        Rank rank = STARTING.contains(waits) ? Rank.STARTING : Rank.CANNOT_START;
        return Optional.of(new Cause(rank, who + " waits in " + steady));
    }

    /** A runtime can put any text in a reason. */
    private static String reason(JsonNode state) {
        String reason = state.path("reason").asText();
        return reason.matches("[A-Z][A-Za-z]{0,62}") ? reason : "Unknown";
    }

    /** The reasons, without counts, in the scheduler's "0/3 nodes are available: 1 Insufficient cpu, 2 node(s) …". */
    private static String schedulerReasons(JsonNode scheduled) {
        String[] parts = scheduled.path("message").asText().split("nodes are available: ", 2);
        return parts.length < 2
                ? ""
                : Arrays.stream(parts[1].split("\\.( |$)", 2)[0].split(", ", -1))
                        .map(reason -> reason.replaceFirst("^\\d+ ", ""))
                        .sorted()
                        .collect(Collectors.joining(", ", " (", ")"));
    }
}
