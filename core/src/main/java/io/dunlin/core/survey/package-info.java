/** What each node of a mesh is doing, gathered at any one of them, and what follows from it. */
@NullMarked
package io.dunlin.core.survey;

import org.jspecify.annotations.NullMarked;
