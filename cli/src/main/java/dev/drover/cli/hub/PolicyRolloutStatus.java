package dev.drover.cli.hub;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.spi.RevisionHistory;
import dev.drover.spi.RolloutProgress;
import dev.drover.spi.RolloutWait;
import dev.drover.status.rules.RevisionHistoryCodec;
import dev.drover.status.rules.RolloutStatusCodec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a policy, as the hub serves it, says of its rollout and its revisions. */
public record PolicyRolloutStatus(JsonNode policy) {
    /** One of {@code status.revisions}. The component names are the field names of {@code rollout history -o json}. */
    public record RevisionRow(
            int revision, String created, int edges, boolean passed, boolean undone, boolean lost, String digest) {}

    public String name() {
        return policy.at("/metadata/name").asText();
    }

    /** The team's namespace. Empty for a Propagation. */
    public String namespace() {
        return policy.at("/metadata/namespace").asText();
    }

    /** The name that the commands print and accept. */
    public String title() {
        return namespace().isEmpty() ? name() : namespace() + "/" + name();
    }

    public String uid() {
        return policy.at("/metadata/uid").asText();
    }

    public boolean hasRollout() {
        return policy.at("/spec/rollout").isObject();
    }

    /** The number of the wave for the edges that no listed wave selects. */
    public int lastPossibleWave() {
        return policy.at("/spec/rollout/waves").size() + 1;
    }

    /** The waves that need an approval, in order. */
    public List<Integer> wavesToApprove() {
        return Json.list(policy.at("/spec/rollout/approve"), JsonNode::asInt).stream()
                .sorted()
                .toList();
    }

    public StatusCondition condition(String type) {
        return StatusCondition.of(policy, type);
    }

    /** Whether Drover has reported on the policy's present spec. */
    public boolean isSpecObserved() {
        return policy.at("/status/observedGeneration").asLong()
                >= policy.at("/metadata/generation").asLong();
    }

    public RevisionHistory history() {
        return RevisionHistoryCodec.read(policy.path("status"));
    }

    public Optional<RolloutProgress> progress() {
        return RolloutStatusCodec.read(policy.path("status"));
    }

    public Optional<RolloutWait> waiting() {
        return progress().flatMap(RolloutProgress::waiting);
    }

    /** The first of the objects that the undo in force neither reverts nor withdraws. */
    public List<String> leftByUndo() {
        return Json.strings(policy.at("/status/rolledBack/left"));
    }

    /** The stored revisions, oldest first. */
    public List<RevisionRow> revisions() {
        return Json.list(
                policy.at("/status/revisions"),
                each -> new RevisionRow(
                        each.path("revision").asInt(),
                        Json.text(each, "created"),
                        each.path("edges").asInt(),
                        each.path("passed").asBoolean(),
                        each.path("undone").asBoolean(),
                        each.path("lost").asBoolean(),
                        Json.text(each, "digest")));
    }

    /** Throws if the status does not list the revision. */
    public RevisionRow requireRevision(int number) {
        List<RevisionRow> all = revisions();
        String numbers = all.stream().map(each -> "" + each.revision()).collect(Collectors.joining(", "));
        return all.stream()
                .filter(each -> each.revision() == number)
                .findFirst()
                .orElseThrow(() -> all.isEmpty()
                        ? noRevision()
                        : new DroverException(title() + " has no stored revision " + number + "; it has " + numbers));
    }

    public DroverException noRevision() {
        StatusCondition ready = condition("Ready");
        return new DroverException(title() + " has no revision yet: " + ready.message());
    }

    public DroverException lostRevision(int number) {
        return new DroverException("the stored content of revision " + number + " of " + title()
                + " is damaged or missing; `drover rollout history " + title() + "` lists the others");
    }
}
