/**
 * Decides which revision each edge of a policy gets and when: wave by wave, after approvals, in windows, and after
 * other policies. It has the beans of rollout.yaml and revisions.yaml.
 */
package dev.drover.rollout;
