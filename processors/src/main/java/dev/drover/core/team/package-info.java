/** The values that describe application teams: EdgeGrants, the rights that they give, and the names on an edge. */
package dev.drover.core.team;
