import { useContext, useLayoutEffect, useState } from 'preact/hooks';
import { signOut, token } from '../api/client.js';
import { useValue } from '../observable.js';
import { Icon } from '../parts/badge.js';
import { focusHeading } from '../parts/page.js';
import { route } from '../route.js';
import { formatNumber } from '../words.js';
import { Shell } from './context.js';
import { SECTIONS, type Section } from './sections.js';
import { Shortcuts } from './shortcuts.js';
import { isDark, toggleTheme } from './theme.js';

export function Sidebar({ current }: { current: Section | undefined }) {
  const { caller, overview, isOffline } = useContext(Shell);
  const dark = useValue(isDark);
  // Only a narrow screen folds it.
  const [isUnfolded, setUnfolded] = useState(false);
  useLayoutEffect(() => setUnfolded(false), [useValue(route)]);
  return (
    <header class={isUnfolded ? 'sidebar' : 'sidebar folded'}>
      <button class="skip" onClick={focusHeading}>
        Skip to content
      </button>
      <div class="brand">
        <img src="icon.svg" alt="" width="26" height="26" />
        Gybe
        {(overview ?? isOffline) && (
          <span class={`pulse ${isOffline ? 'bad' : 'good'}`}>
            {isOffline ? 'Offline' : 'Live'}
          </span>
        )}
        <button
          class="plain menu"
          aria-expanded={isUnfolded}
          onClick={() => setUnfolded(!isUnfolded)}
        >
          <Icon name={isUnfolded ? 'close' : 'menu'} />
          Menu
        </button>
      </div>
      <nav aria-label="Sections" onClick={() => setUnfolded(false)}>
        {SECTIONS.filter((one) => !one.spansProjects || caller?.seesAllProjects).map((section) => {
          const count = overview && section.count?.(overview);
          return (
            <a href={`#/${section.name}`} aria-current={section === current ? 'page' : undefined}>
              <Icon name={section.icon} />
              {section.title}
              {count && count.value > 0 && (
                <span class={`count ${count.tone}`} title={count.meaning}>
                  {formatNumber(count.value)}
                  <span class="unseen"> {count.meaning}</span>
                </span>
              )}
            </a>
          );
        })}
      </nav>
      <div class="account">
        {caller && (
          <p>
            <strong>{caller.name}</strong>
            <small>
              {caller.role} in {caller.seesAllProjects ? 'all projects' : caller.project}
            </small>
          </p>
        )}
        <button class="plain" onClick={toggleTheme}>
          <Icon name={dark ? 'sun' : 'moon'} />
          <span>{dark ? 'Light theme' : 'Dark theme'}</span>
        </button>
        <Shortcuts />
        {token.value !== null && (
          <button class="plain" onClick={signOut}>
            <Icon name="leave" />
            <span>Sign out</span>
          </button>
        )}
      </div>
    </header>
  );
}
