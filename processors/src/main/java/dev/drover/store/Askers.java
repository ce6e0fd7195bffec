package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.Policy;
import dev.drover.model.StatusWish;
import dev.drover.model.Subject;
import dev.drover.placement.Placement;
import dev.drover.placement.Selection;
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
        Selection asking = all.where(policy -> policy.statusWish(subject) != StatusWish.NEVER
                && (!demand.isStuck(policy, all)
                        || store.copies().of(object.key()).stream().anyMatch(copy -> demand.hasWanted(policy, copy))));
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

    /** Whether Drover may write an object's status at all. */
    public static boolean canHave(HubObject object, HubStore hub) {
        Kind kind = object.key().kind();
        return !object.key().isContainer()
                && !hub.dialects().owns(kind)
                && object.statusAuthor() != HubObject.StatusAuthor.OTHER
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
