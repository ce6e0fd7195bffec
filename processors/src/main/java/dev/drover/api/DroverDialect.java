package dev.drover.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Claim;
import dev.drover.model.Dialect;
import dev.drover.model.Document;
import dev.drover.model.DroverException;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.PolicySummary;
import dev.drover.model.Rollout;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The kinds of {@code drover.dev}. */
public final class DroverDialect implements Dialect {
    private static final String GROUP = Kind.EDGE.group();

    @Override
    public Set<Kind> policyKinds() {
        return Set.of(new Kind(GROUP, "Propagation"));
    }

    @Override
    public Policy policy(HubObject object) {
        return Propagation.of(object);
    }

    @Override
    public boolean excludes(HubObject object) {
        ObjectKey key = object.key();
        return key.kind().group().equals(GROUP)
                || (key.is(Kind.DEFINITION)
                        && key.name().replaceFirst("^[^.]*\\.", "").equals(GROUP));
    }

    @Override
    public void render(ObjectNode copy, List<Claim> claims) {
        Substitution substitution = new Substitution(copy);
        for (Claim claim : claims) {
            try {
                for (Document each : claim.changes()) {
                    JsonNode change = each.tree();
                    MergePatch.apply(copy, change.path("merge"));
                    Operations.apply(copy, change.path("patch"));
                    Optional.ofNullable(change.get(Placeholders.CHANGE)).ifPresent(substitution::apply);
                }
            } catch (DroverException fault) {
                throw new DroverException("an override of " + claim.policy() + " fails: " + fault.getMessage());
            }
        }
    }

    @Override
    public Set<String> savedChoice(HubObject policy) {
        return Set.copyOf(Json.strings(policy.status().tree().path("clusters")));
    }

    @Override
    public ObjectNode choiceAsStatus(Set<String> edges) {
        ObjectNode status = Json.object();
        edges.forEach(status.putArray("clusters")::add);
        return status;
    }

    @Override
    public Optional<Rollout.Progress> savedProgress(HubObject policy) {
        return PropagationStatus.savedProgress(policy);
    }

    @Override
    public ObjectNode status(HubObject policy, PolicySummary summary, Instant now) {
        return PropagationStatus.of(policy, summary, now);
    }
}
