package dev.drover.rollout;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.team.Teams;
import dev.drover.spi.Policy;
import dev.drover.spi.RolloutWait;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.camel.Header;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/**
 * The Camel bean {@code revisions}: where an edge is on a revision that differs from what the hub holds now, has the
 * copy rendered from that revision instead. Status still measures the copy against the hub's present object.
 */
public record RevisionBean(RolloutContext context, RolloutReconciler reconciler, CopyIndex copies) {
    private record Holder(Policy policy, RolloutState state, EdgeDirective directive, RevisionTarget target) {
        boolean isTeams() {
            return Teams.isTeamPolicy(policy.key());
        }
    }

    /** Whether the copy could be, or has been, delivered from a revision. */
    public boolean mayApply(@Header(Headers.COPY) CopyKey key) {
        return !context.policiesBearingOn(key.object()).isEmpty()
                || copies.matches(key, copy -> copy.fromRevision() != null);
    }

    /** Replaces the desired state in the body with the verdict of the edge's revision, if that asks for another. */
    public void useEdgeRevision(Message message) {
        CopyKey key = Headers.copy(message.getExchange());
        DesiredState present = message.getBody(DesiredState.class);
        ObservedCopy observed = copies.observed(key).orElse(null);
        Holder holder = soleHolder(key).orElse(null);
        RevisionResolver.Source source = sourceOf(key, holder, present, observed);
        if (holder == null || !(source instanceof RevisionResolver.Stored stored)) {
            copies.leaveRevision(key);
            if (present instanceof DesiredState.Remove && observed != null) {
                askTeamsAgain(key);
            }
            return;
        }
        holder.state().directives.recordDependent(key, key.edge(), holder.directive());
        copies.keepAtRevision(key, heldChange(holder, present, observed));
        message.setHeader(Headers.FROM_REVISION, true);
        message.setBody(stored.wanted());
    }

    /** Whether {@link #useEdgeRevision} would leave a wanted copy and its record as they are. */
    public boolean followsHub(CopyKey key, DesiredState.Put present) {
        if (!mayApply(key)) {
            return true;
        }
        RevisionResolver.Source source = sourceOf(
                key, soleHolder(key).orElse(null), present, copies.observed(key).orElse(null));
        return !(source instanceof RevisionResolver.Stored) && copies.matches(key, copy -> copy.fromRevision() == null);
    }

    private RevisionResolver.Source sourceOf(
            CopyKey key, @Nullable Holder holder, DesiredState present, @Nullable ObservedCopy observed) {
        return holder == null || hasPresentContent(holder, present, observed)
                ? RevisionResolver.Fixed.PRESENT
                : context.resolver.resolve(
                        holder.policy(), holder.target(), holder.state().store(), key, observed != null);
    }

    /** Whether some edge's revision cannot be rendered without the content of this hub object. */
    public boolean needsContentOf(ObjectKey object) {
        return !context.policiesBearingOn(object).isEmpty()
                && copies.of(object).stream().anyMatch(this::isRenderedFromHub);
    }

    /** Whether the cache lacks content that the revision on a copy's edge needs. */
    public boolean lacksContent(@Header(Headers.COPY) CopyKey key) {
        return context.hub
                        .get(key.object())
                        .filter(object -> !object.hasContent())
                        .isPresent()
                && isRenderedFromHub(key);
    }

    /** A revision stores no Secret, and any other object only in one API version. */
    private boolean isRenderedFromHub(CopyKey key) {
        Kind kind = key.object().kind();
        String apiVersion = kind.apiVersion(context.edgeStates.versionFor(key, context.hub.discovery()));
        boolean isStored = !kind.equals(Kind.SECRET)
                && context.hub.get(key.object()).map(HubObject::apiVersion).equals(Optional.of(apiVersion));
        return !isStored && !holders(key).isEmpty();
    }

    /** Whether the copy's edge has been admitted to other content than the copy was last rendered with. */
    public boolean hasNewRevision(CopyKey key) {
        CopyState copy = copies.get(key).orElse(null);
        Holder holder = soleHolder(key).orElse(null);
        if (copy == null || holder == null || holder.directive().mode() != EdgeDirective.Mode.ADMITTED) {
            return false;
        }
        RevisionResolver.Source source = context.resolver.resolve(
                holder.policy(), holder.target(), holder.state().store(), key, copy.observed() != null);
        if (!(source instanceof RevisionResolver.Stored stored)) {
            return copy.fromRevision() != null;
        }
        CopyState.Rendering last = copy.rendering(true);
        boolean canChange =
                (copy.delivery().problem() == null || copy.delivery().isHeld())
                        && !stored.wanted().options().isCreateOnly();
        return canChange
                && (last == null || !last.inputs().equals(stored.wanted().renderInputs()));
    }

    /**
     * The policy whose revision on the edge has the object. Empty if several have it, or if the copy is paused. A
     * team's revision counts only where no admin's has the object, and the team has a say in the copy.
     */
    private Optional<Holder> soleHolder(CopyKey key) {
        List<Holder> all = holders(key);
        boolean hasAdmins = all.stream().anyMatch(holder -> !holder.isTeams());
        List<Holder> counted = all.stream()
                .filter(holder -> !holder.isTeams()
                        || (!hasAdmins && context.placements.hasSay(holder.policy(), key, key.object())))
                .toList();
        return counted.stream()
                .filter(holder -> counted.size() == 1
                        && context.pause(holder.policy(), key.edge()).isEmpty())
                .findFirst();
    }

    private List<Holder> holders(CopyKey key) {
        List<Holder> holders = new ArrayList<>(1);
        for (Policy policy : context.policiesBearingOn(key.object())) {
            RolloutState state = policy.rollout().isEmpty()
                    ? null
                    : reconciler.stateOf(policy.key()).orElse(null);
            EdgeDirective directive = state == null ? EdgeDirective.UNDECIDED : state.directives.of(key.edge());
            RevisionTarget target = directive.target();
            if (state != null && target != null && target.revision().has(key.object())) {
                holders.add(new Holder(policy, state, directive, target));
            }
        }
        return holders;
    }

    /** Once an admin's copy has been withdrawn, a team's revision may want it, and no event would say so. */
    private void askTeamsAgain(CopyKey key) {
        holders(key).stream()
                .filter(holder -> holder.isTeams() && !context.placements.hasSay(holder.policy(), key, key.object()))
                .forEach(holder -> holder.state().directives.recordDependent(key, key.edge(), EdgeDirective.ASK_AGAIN));
    }

    /** A change of the hub that would not alter this edge's copy needs no turn. */
    private static boolean hasPresentContent(Holder holder, DesiredState present, @Nullable ObservedCopy observed) {
        return observed != null
                && present instanceof DesiredState.Put put
                && RolloutContext.isForTeam(put) == holder.isTeams()
                && (put.options().isCreateOnly()
                        || (holder.directive().mode() == EdgeDirective.Mode.KEPT
                                && observed.spec().hash().equals(put.hash())));
    }

    private static @Nullable Problem heldChange(Holder holder, DesiredState present, @Nullable ObservedCopy observed) {
        if (present instanceof DesiredState.Keep keep) {
            return keep.problem();
        }
        if (RolloutContext.isForTeam(present) && !holder.isTeams()) {
            return new Problem(ProblemReason.HELD, "it would be updated, but " + RolloutContext.KEPT_BY_ADMIN);
        }
        String cause = holder.directive().cause();
        String verb = "updated";
        if (present instanceof DesiredState.Remove remove) {
            boolean isReleased = remove.shouldOrphan()
                    || (observed != null && observed.spec().deletionPolicy() == DeletionPolicy.ORPHAN);
            verb = isReleased ? "released" : "deleted";
        }
        String message = "it would be " + verb + ", but " + RolloutWait.HOLDER
                + holder.policy().key() + " " + cause;
        return cause.isEmpty() ? null : new Problem(ProblemReason.HELD, message);
    }
}
