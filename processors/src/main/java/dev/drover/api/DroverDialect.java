package dev.drover.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Claim;
import dev.drover.model.Dialect;
import dev.drover.model.DialectKind;
import dev.drover.model.Document;
import dev.drover.model.DroverException;
import dev.drover.model.FleetState;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Operations;
import dev.drover.model.Policy;
import dev.drover.model.PolicySummary;
import dev.drover.model.Rollout;
import dev.drover.status.PolicyStatus;
import dev.drover.status.RolloutStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The kinds of {@code drover.dev}. */
public final class DroverDialect implements Dialect {
    private static final String GROUP = Kind.EDGE.group();

    @Override
    public String name() {
        return "drover";
    }

    @Override
    public boolean isOptional() {
        return false;
    }

    @Override
    public List<DialectKind> kinds() {
        return List.of(new DialectKind(new Kind(GROUP, "Propagation"), "propagations", DialectKind.Role.POLICY));
    }

    @Override
    public Policy policy(HubObject object) {
        return Propagation.of(object);
    }

    @Override
    public String nameOf(ObjectKey policy) {
        return policy.name();
    }

    @Override
    public boolean excludes(HubObject object) {
        ObjectKey key = object.key();
        return key.kind().group().equals(GROUP)
                || (key.is(Kind.DEFINITION)
                        && key.name().replaceFirst("^[^.]*\\.", "").equals(GROUP));
    }

    @Override
    public void render(ObjectNode copy, Document source, List<Claim> claims) {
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
    public Optional<Rollout.Progress> savedProgress(HubObject policy) {
        return RolloutStatus.read(policy);
    }

    @Override
    public ObjectNode status(HubObject policy, PolicySummary summary, FleetState fleet, Instant now) {
        return PolicyStatus.of(policy, summary, now);
    }
}
