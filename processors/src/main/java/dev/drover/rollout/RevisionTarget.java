package dev.drover.rollout;

import dev.drover.rollout.rules.Revision;

/**
 * A revision as the desired state of an edge.
 *
 * @param isUndo whether an undo sends the revision, and so leaves some kinds alone
 * @param hasPassed whether the revision's last wave has ever passed
 */
record RevisionTarget(Revision revision, boolean isUndo, boolean hasPassed) {}
