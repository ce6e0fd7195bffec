package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.Policy;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.StatusWish;
import dev.drover.model.Subject;
import dev.drover.placement.Placement;
import dev.drover.placement.Selection;
import java.util.Optional;
import java.util.Set;

/**
 * The policies that wish for one object's status on the hub.
 *
 * @param targets the copies whose status that is made of
 * @param isCertain whether those are all that there will be
 */
public record Askers(Selection selection, StatusWish wish, Set<CopyKey> targets, boolean isCertain) {
    public static Askers of(Store store, HubObject object) {
        Demand demand = store.demand();
        Subject subject = store.hub().subject(object).orElse(null);
        if (subject == null) {
            return new Askers(Selection.NONE, StatusWish.NEVER, Set.of(), true);
        }
        Selection all = demand.selections().of(object.key());
        Selection asking = heard(store, object, all.where(policy -> policy.statusWish(subject) != StatusWish.NEVER));
        StatusWish wish = StatusWish.NEVER;
        for (Policy policy : asking.matching()) {
            wish = wish.or(policy.statusWish(subject));
        }
        return new Askers(
                asking,
                wish,
                Placement.targets(object.key(), asking, demand::choice),
                Placement.isCertain(asking, demand::choice));
    }

    /** A policy that is stuck spoils no status but one that it has asked for before. */
    private static Selection heard(Store store, HubObject object, Selection asking) {
        Demand demand = store.demand();
        Selection sound = asking.where(policy -> !demand.isStuck(policy, asking));
        // The marks tell so at once after a start, and the copies only once their edges are listed.
        if (sound.equals(asking)
                || (sound.policyKeys().isEmpty() && store.hub().dialects().hasMarkedStatus(object))) {
            return asking;
        }
        return asking.where(policy -> !demand.isStuck(policy, asking)
                || store.copies().of(object.key()).stream().anyMatch(copy -> demand.hasWanted(policy, copy)));
    }

    /** Why the targets will stay uncertain, if a policy has a mistake. */
    Optional<Problem> obstacle(Demand demand) {
        return selection
                .policies()
                .filter(policy -> demand.isStuck(policy, selection))
                .findFirst()
                .map(policy -> new Problem(Reason.HELD, policy.key() + " is invalid"));
    }

    /** Whether the object is to show one edge's status as that is, and not as a fleet's. */
    public boolean wantVerbatim() {
        return isCertain && wish != StatusWish.ALWAYS && targets.size() == 1;
    }

    /** Whether Drover may write an object's status at all. */
    public static boolean canHave(HubObject object, HubStore hub) {
        return hasWritableStatus(object, hub) && !StatusControllers.keepStatusOf(object, hub);
    }

    /** Whether Drover could write an object's status, if no controller or route kept it. */
    public static boolean hasWritableStatus(HubObject object, HubStore hub) {
        Kind kind = object.key().kind();
        return !object.key().isContainer()
                && !hub.isInDeletedNamespace(object.key())
                && !hub.dialects().writesStatusOf(object)
                && (hub.hasStatusSubresource(kind) || hub.isCustom(kind));
    }

    /** The targets whose status the object is to show. */
    public Set<CopyKey> shown() {
        return areDisappointed() ? Set.of() : targets;
    }

    /** Whether some ask, and not for what there is. */
    private boolean areDisappointed() {
        return isCertain && wish != StatusWish.NEVER && !wish.isMetBy(targets.size());
    }

    /** Whether the object is to have no status at all, as against one that says that nothing sends it anywhere. */
    public boolean wantEmptied(Store store, HubObject object) {
        return areDisappointed()
                || (isCertain
                        && wish == StatusWish.NEVER
                        && (store.hub().dialects().hasMarkedStatus(object)
                                || !store.demand()
                                        .selections()
                                        .of(object.key())
                                        .matching()
                                        .isEmpty()));
    }
}
