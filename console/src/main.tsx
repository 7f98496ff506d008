import { render } from 'preact';
import { App } from './shell/app.js';
import { finishSignIn } from './shell/sign-in.js';
import './styles/index.css';

void finishSignIn().then(() => render(<App />, document.body));
