package dev.drover.revision;

import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.rollout.rules.Revision;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What a policy's next revision would be if it were cut now.
 *
 * @param sources the content of each blob, by digest. A blob of a kind that the hub cannot list has none
 * @param hooks the policy's hooks, which are part of no revision; sorted
 */
public record RevisionDraft(Revision revision, Map<String, Supplier<CanonicalJson>> sources, List<HubObject> hooks) {}
